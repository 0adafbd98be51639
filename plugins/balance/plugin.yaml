schema_version: 1
name: balance
summary: How unequal the classes are in size.
measures:
  - id: entropy
    version: 1
    function: proportions:entropy
    summary: How far the entropy of the class shares falls short of its maximum.
    aliases: [C1]
    needs: [labels]
    range: [0, 1]
    higher_is: harder
    source: Lorena et al. (2019)
    differs: >-
      0 when balanced, as in problexity and ECoL 0.4.2; pymfe and ECoL 0.3.0 give 1 less this.
  - id: imbalance
    version: 1
    function: proportions:imbalance
    summary: The imbalance ratio of any number of classes, scaled to be 0 when balanced.
    aliases: [C2]
    needs: [labels]
    range: [0, 1]
    higher_is: harder
    source: Lorena et al. (2019)
    differs: >-
      Computed once over all classes; problexity averages over pairs.
