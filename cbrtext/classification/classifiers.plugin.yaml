schema_version: 1
name: classifiers
classifiers:
  - id: svm
    version: 1
    function: models:LinearSVM
    summary: A linear support vector machine; a table's columns are standardised.
  - id: nb
    version: 1
    function: models:NaiveBayes
    summary: Naive Bayes; multinomial on terms, and Gaussian on tables and embeddings.
    options: {alpha: 0.1}
  - id: knn
    version: 1
    function: neighbours:NearestNeighbours
    summary: The nearest cases vote, each with its similarity.
    options: {k: 3}
  - id: crn
    version: 1
    function: neighbours:CaseRetrievalNet
    summary: A Case Retrieval Net, which spreads activation through co-occurring terms; kNN where there are no terms.
    options: {k: 3, links: 3}
    source: After Lenz and Burkhard (1996)
  - id: randforest
    version: 1
    function: forest:random_forest
    summary: A random forest.
    options: {trees: 100}
  - id: aligned_knn
    version: 1
    function: neighbours:AlignedNeighbours
    summary: kNN whose votes are also weighted by the voters' propagated alignment.
    options: {k: 3, order: 1}
    source: An open question of Dileep and Chakraborti (2013)
