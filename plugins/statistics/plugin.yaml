schema_version: 1
name: statistics
summary: Counts of cases, features, classes and gaps, and the information in nominal features.
measures:
  - id: cases
    version: 1
    function: counts:cases
    summary: Number of cases.
    needs: []
    range: [0, null]
    higher_is: neither
    source: After Lindner and Studer (1999)
  - id: features
    version: 1
    function: counts:features
    summary: Number of columns of a table, or of terms.
    needs: [features]
    range: [0, null]
    higher_is: neither
    source: After Lindner and Studer (1999)
  - id: nominal_share
    version: 1
    function: counts:nominal_share
    summary: Share of features that are nominal.
    needs: [features]
    range: [0, 1]
    higher_is: neither
    source: After Lindner and Studer (1999)
  - id: classes
    version: 1
    function: counts:classes
    summary: Number of classes.
    needs: [labels]
    range: [0, null]
    higher_is: neither
    source: After Lindner and Studer (1999)
  - id: default_error
    version: 1
    function: counts:default_error
    summary: Error of always answering with the largest class.
    needs: [labels]
    range: [0, 1]
    higher_is: neither
    source: After Lindner and Studer (1999)
  - id: class_deviation
    version: 1
    function: counts:class_deviation
    summary: Standard deviation of the class shares.
    needs: [labels]
    range: [0, 0.5]
    higher_is: neither
    source: After Lindner and Studer (1999)
  - id: incomplete_cases
    version: 1
    function: counts:incomplete_cases
    summary: Number of cases with a missing value.
    needs: [features]
    range: [0, null]
    higher_is: neither
    source: After Lindner and Studer (1999)
  - id: incomplete_share
    version: 1
    function: counts:incomplete_share
    summary: Share of cases with a missing value.
    needs: [features]
    range: [0, 1]
    higher_is: neither
    source: After Lindner and Studer (1999)
  - id: missing_values
    version: 1
    function: counts:missing_values
    summary: Number of missing values.
    needs: [features]
    range: [0, null]
    higher_is: neither
    source: After Lindner and Studer (1999)
    differs: >-
      A term that a text does not use is a zero, not a missing value.
  - id: missing_share
    version: 1
    function: counts:missing_share
    summary: Share of values that are missing.
    needs: [features]
    range: [0, 1]
    higher_is: neither
    source: After Lindner and Studer (1999)
  - id: attribute_entropy
    version: 1
    function: information:attribute_entropy
    summary: Mean entropy of the nominal features, in bits.
    needs: [features]
    range: [0, null]
    higher_is: neither
    differs: >-
      Numeric features are left out, not discretised.
  - id: mutual_information
    version: 1
    function: information:mutual_information
    summary: Mean information that a nominal feature gives about the class, in bits.
    needs: [features, labels]
    range: [0, null]
    higher_is: neither
    differs: >-
      Numeric features are left out, not discretised.
