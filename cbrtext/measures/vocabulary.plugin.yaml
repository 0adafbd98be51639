schema_version: 1
name: vocabulary
summary: How many terms the cases have, and how widely each is spread.
measures:
  - id: ave_term_count
    version: 1
    function: vocabulary:term_count
    summary: Distinct terms in a case.
    aliases: [AveTermCount]
    needs: [features]
    range: [0, .inf]
    higher_is: neither
    chosen_by: default
    source: Sani (2014), section 3.2
  - id: max_doc_freq
    version: 1
    function: vocabulary:highest_frequency
    summary: Cases that have the commonest term.
    aliases: [MaxDocFreq]
    options: {relative: false}
    needs: [features]
    range: [0, .inf]
    higher_is: neither
    chosen_by: default
    source: Sani (2014), section 3.2
  - id: ave_doc_freq
    version: 1
    function: vocabulary:average_frequency
    summary: Cases that have a term, on average.
    aliases: [AveDocFreq]
    options: {relative: false}
    needs: [features]
    range: [0, .inf]
    higher_is: neither
    chosen_by: default
    source: Sani (2014), section 3.2
  - id: max_idf
    version: 1
    function: vocabulary:highest_idf
    summary: Inverse document frequency of the rarest term, in bits.
    aliases: [MaxIDF]
    needs: [features]
    range: [0, .inf]
    higher_is: neither
    chosen_by: default
    source: Sani (2014), section 3.2
  - id: ave_idf
    version: 1
    function: vocabulary:average_idf
    summary: Inverse document frequency of a term, on average, in bits.
    aliases: [AveIDF]
    needs: [features]
    range: [0, .inf]
    higher_is: neither
    chosen_by: default
    source: Sani (2014), section 3.2
