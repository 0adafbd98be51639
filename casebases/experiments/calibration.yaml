schema_version: 1
summary: The calibration of estimate; probes of the training cases against held-out accuracy, on the tasks of wide.
tasks:
  - name: few
    sources:
      [20newsgroups, ag_news_test, imdb_50k, lingspam, movie_reviews, ohsumed, reuters_r8, sms_spam, trec_questions,
       tweeteval_emoji_100k, webkb, zh_online_shopping]
    count: 108
    size: [1250, 6000]
    classes: [2, 2, 3, 4, 6, 10, 20]
    imbalance: [1, 1, 3, 8]
    noise: [0, 0, 0, 0.1]
    seed: 1
  - name: many  # these corpora's classes are small
    sources: [banking77, de_10kgnad_test, reuters_r52]
    count: 27
    size: [1250, 6000]
    classes: [9, 20, 40]
    imbalance: [1, 3, 8]
    noise: [0, 0, 0, 0.1]
    seed: 2
split: {train: 0.4, test: 0.6}
measured_on: training
measures:
  [probe.majority, probe.knn, probe.vote, probe.nb, probe.centroid, probe.ridge, probe.svm, probe.crn, probe.forest]
classifiers: [svm, nb, knn, crn, randforest]
