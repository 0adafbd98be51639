schema_version: 1
name: terms
representations:
  - id: binary
    version: 1
    function: terms:TermPresence
    summary: Whether a text has each term.
    takes: terms
    gives: terms
  - id: counts
    version: 1
    function: terms:TermCounts
    summary: How often a text has each term.
    takes: terms
    gives: terms
  - id: tfidf
    version: 1
    function: terms:TermVectors
    summary: Sublinear term frequency times smoothed inverse document frequency.
    takes: terms
    gives: terms
    aliases: [tf-idf]
  - id: bm25
    version: 1
    function: terms:BM25
    summary: Term frequency that saturates and allows for length, times inverse document frequency.
    takes: terms
    gives: terms
    source: After Robertson and Zaragoza (2009).
  - id: ngrams
    version: 1
    function: terms:TermVectors
    summary: Tf-idf of words and pairs of words.
    takes: texts
    gives: terms
    options: {ngrams: 2}
  - id: characters
    version: 1
    function: terms:TermVectors
    summary: Tf-idf of the runs of three to five characters within words.
    takes: texts
    gives: terms
    options: {characters: [3, 5]}
  - id: chi2
    version: 1
    function: selection:ChiSquared
    summary: The terms whose presence depends most on the class.
    takes: vectors
    gives: terms
    supervised: true
    aliases: [chi-squared]
