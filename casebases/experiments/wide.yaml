schema_version: 1
summary: Alignment against accuracy on 135 tasks (123 distinct) cut from 15 public corpora.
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
measured_on: queries
measures:
  - alignment
  - alignment.unwt3
  - alignment.unwt4
  - alignment.unwt5
  - alignment.wt3
  - alignment.wt4
  - alignment.wt5
  - alignment.prop(order=1)
  - alignment.prop(order=3)
  - alignment.prop(order=4)
  - alignment.prop(order=5)
  - alignment.comb(weights=[0.75, 0.25])
  - alignment.comb(weights=[0.25, 0.75])
  - alignment.comb(weights=[0.5, 0.3, 0.2])
  - alignment.comb(weights=[0.2, 0.2, 0.2, 0.2, 0.2])
  - textual.game
  - separability.profile
  - textual.cox_lewis
classifiers: [svm, nb, knn, crn, randforest, aligned_knn]
