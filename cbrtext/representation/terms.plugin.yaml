schema_version: 1
name: terms
representations:
  - id: tfidf
    version: 1
    function: terms:TermVectors
    summary: Sublinear term frequency times smoothed inverse document frequency.
    takes: terms
    gives: terms
    aliases: [tf-idf]
