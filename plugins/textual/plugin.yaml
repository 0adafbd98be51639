schema_version: 1
name: textual
summary: Complexity measures from textual case-based reasoning and text classification.
measures:
  - id: game
    version: 1
    function: stacking:game
    summary: How seldom the label changes when similar cases are stacked.
    source: After Chakraborti et al. (2008)
    aliases: [GAME]
    needs: [labels]
    options: {sample: 3000}
    range: [0, .inf]
    higher_is: easier
    differs: The class form, under the graph's own similarity, on a sample of a large case base.
  - id: error
    version: 1
    function: profiles:error
    summary: Expected error, the mean of the complexity profile.
    source: After Massie, Craw and Wiratunga (2006)
    needs: [graph, labels]
    k: 10
    range: [0, 1]
    higher_is: harder
  - id: noise
    version: 1
    function: profiles:noise
    summary: Share of cases whose complexity is above 0.5.
    source: After Massie, Craw and Wiratunga (2006)
    needs: [graph, labels]
    k: 10
    range: [0, 1]
    higher_is: harder
  - id: redundancy
    version: 1
    function: profiles:redundancy
    summary: Share of cases whose neighbours are all friends.
    source: After Massie, Craw and Wiratunga (2006)
    needs: [graph, labels]
    k: 10
    range: [0, 1]
    higher_is: easier
  - id: friend_enemy
    version: 1
    function: profiles:friend_enemy
    summary: Distance to the three nearest friends over that to the three nearest enemies.
    source: After Massie, Craw and Wiratunga (2007)
    needs: [labels]
    range: [0, .inf]
    higher_is: harder
    differs: The whole figure is a ratio of sums, since one case's ratio can be infinite.
  - id: cox_lewis
    version: 1
    function: clustering:cox_lewis
    summary: Similarity between cases over that of random points to cases.
    source: After Vinay et al. (2006)
    needs: [features]
    options: {probes: 1000}
    higher_is: neither
    range: [0, .inf]
  - id: d2
    version: 1
    function: difficulty:d2
    summary: Difficulty of a corpus from its words and class sizes.
    source: After Collins, Rozanov and Zhang (2018)
    aliases: [D2]
    needs: [labels]
    options: {term: all}
    higher_is: neither
    range: [0, .inf]
    differs: The Hellinger distance is over all words, where the authors' code takes the first class's. The stop words are scikit-learn's.
