schema_version: 1
name: condensing
editors:
  - id: cnn
    version: 1
    function: condensing:cnn
    summary: Condensed nearest neighbour. Sweeps the cases, storing each that the nearest stored case gets wrong.
    source: After Hart (1968)
    differs: >-
      Cases come in the tie order, not the file's, and every class is condensed; imbalanced-learn keeps the smallest
      whole. A case that resembles nothing in the store goes to the store's largest class. k has no effect.
  - id: fcnn
    version: 1
    function: condensing:fcnn
    summary: Fast condensed nearest neighbour. Grows a store from the class centres, by each stored case's closest enemy.
    source: After Angiulli (2007)
    differs: >-
      Without vectors, and under the Jaccard metric, a class starts from its medoid. Misclassified cases that resemble
      nothing in the store are added together once no other is left to add. k has no effect.
