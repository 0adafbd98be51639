schema_version: 1
name: probe
summary: The held-out accuracy of cheap classifiers, from which `estimate` works.
measures:
  - id: majority
    version: 1
    function: probes:majority
    summary: Accuracy of always naming the largest class.
    needs: [labels]
    range: [0, 1]
    higher_is: neither
    chosen_by: name
  - id: knn
    version: 1
    function: probes:vote
    summary: Leave-one-out accuracy of kNN, without a case's duplicates and group.
    needs: [graph, labels]
    k: 3
    range: [0, 1]
    higher_is: easier
    chosen_by: name
  - id: vote
    version: 1
    function: probes:vote
    summary: The same for a wide vote.
    needs: [graph, labels]
    k: 30
    range: [0, 1]
    higher_is: easier
    chosen_by: name
  - id: nb
    version: 1
    function: probes:naive_bayes
    summary: Leave-one-out accuracy of naive Bayes; by folds where it is not multinomial.
    needs: [features, labels]
    range: [0, 1]
    higher_is: easier
    chosen_by: name
  - id: centroid
    version: 1
    function: probes:centroids
    summary: Cross-validated accuracy of the nearest class centroid.
    needs: [features, labels]
    range: [0, 1]
    higher_is: easier
    chosen_by: name
  - id: ridge
    version: 1
    function: probes:ridge_regression
    summary: Cross-validated accuracy of ten conjugate-gradient steps of ridge regression.
    needs: [features, labels]
    range: [0, 1]
    higher_is: easier
    chosen_by: name
  - id: svm
    version: 1
    function: probes:svm
    summary: Cross-validated accuracy of the linear SVM, up to a limit on non-zeros times classes.
    needs: [features, labels]
    options: {limit: 3000000}
    range: [0, 1]
    higher_is: easier
    chosen_by: name
  - id: crn
    version: 1
    function: probes:retrieval_net
    summary: Cross-validated accuracy of the Case Retrieval Net, up to a limit on non-zeros.
    needs: [features, labels]
    options: {limit: 150000}
    range: [0, 1]
    higher_is: easier
    chosen_by: name
  - id: forest
    version: 1
    function: probes:forest
    summary: Out-of-bag accuracy of the random forest, up to a limit on cases.
    needs: [features, labels]
    options: {limit: 3000}
    range: [0, 1]
    higher_is: easier
    chosen_by: name
