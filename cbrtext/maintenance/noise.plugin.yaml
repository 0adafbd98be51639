schema_version: 1
name: noise
editors:
  - id: enn
    version: 1
    function: noise:enn
    summary: Deletes the cases that their nearest neighbours misclassify.
    source: After Wilson (1972)
    options: {vote: weighted}
    differs: >-
      Votes are weighted by similarity; vote=majority is Wilson's rule, with a tie going to the nearest neighbour's
      class. By default imbalanced-learn spares the smallest class and demands what is vote=unanimous here.
  - id: renn
    version: 1
    function: noise:renn
    summary: Repeats enn among the survivors until none goes.
    source: After Tomek (1976)
    options: {vote: weighted}
    differs: Each pass deletes its cases together. imbalanced-learn also stops when a class becomes small or vanishes.
  - id: allknn
    version: 1
    function: noise:allknn
    summary: Deletes the cases that any number of neighbours from 1 to k misclassifies.
    source: After Tomek (1976)
    options: {vote: weighted}
    differs: Every vote is taken in the whole set; imbalanced-learn deletes between one k and the next.
  - id: tomek
    version: 1
    function: noise:tomek
    k: 1
    summary: Deletes both of any two enemies that are each other's nearest neighbour.
    source: After Tomek (1976)
    differs: By default imbalanced-learn spares the smallest class.
  - id: bbnr
    version: 1
    function: noise:bbnr
    summary: Deletes the cases that cause errors, unless a case that they solve needs them.
    source: After Delany and Cunningham (2004)
    differs: A case need not itself be classified rightly once it has gone, which would keep every mislabelled case.
