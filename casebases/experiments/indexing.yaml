schema_version: 1
summary: Whether semantic indexing helps 3-NN, on 300 tasks cut from 15 public corpora.
tasks:
  - name: sani  # two classes of 500, and 300 terms by chi-squared
    sources:
      [20newsgroups, ag_news_test, imdb_50k, lingspam, movie_reviews, ohsumed, reuters_r8, sms_spam, trec_questions,
       tweeteval_emoji_100k, webkb, zh_online_shopping]
    count: 96
    size: [1000, 1000]
    classes: [2]
    imbalance: [1]
    noise: [0]
    representation: chi2(terms=300)
    seed: 11
  - name: selected
    sources:
      [20newsgroups, ag_news_test, imdb_50k, lingspam, movie_reviews, ohsumed, reuters_r8, sms_spam, trec_questions,
       tweeteval_emoji_100k, webkb, zh_online_shopping]
    count: 48
    size: [400, 1500]
    classes: [2, 3, 4, 6]
    imbalance: [1, 3]
    noise: [0, 0, 0.1]
    representation: chi2(terms=300)
    seed: 12
  - name: selected-many
    sources:
      [banking77, de_10kgnad_test, reuters_r52]
    count: 12
    size: [400, 1500]
    classes: [6, 9, 20]
    imbalance: [1, 3]
    noise: [0, 0, 0.1]
    representation: chi2(terms=300)
    seed: 13
  - name: full
    sources:
      [20newsgroups, ag_news_test, imdb_50k, lingspam, movie_reviews, ohsumed, reuters_r8, sms_spam, trec_questions,
       tweeteval_emoji_100k, webkb, zh_online_shopping]
    count: 120
    size: [300, 1500]
    classes: [2, 2, 3, 4, 6]
    imbalance: [1, 1, 3]
    noise: [0, 0, 0.1]
    seed: 14
  - name: full-many
    sources:
      [banking77, de_10kgnad_test, reuters_r52]
    count: 24
    size: [300, 1500]
    classes: [6, 9, 20]
    imbalance: [1, 3]
    noise: [0, 0, 0.1]
    seed: 15
representations: [default, default>cooccurrence, default>npmi, default>lsi]
classifiers: [knn]
split: 5
measured_on: all
measures:
  - tightness
  - ave_term_count
  - max_doc_freq(relative=true)
  - ave_doc_freq(relative=true)
  - max_idf
  - ave_idf
  - alignment.local
  - alignment.prop
  - separability.n3
  - separability.n2
  - balance.entropy
