schema_version: 1
summary: Whether semantic indexing helps 3-NN, on 300 tasks cut from 15 public corpora.
credit: >-
  Figures measured on public corpora by Lang and Rennie (20 Newsgroups); Gulli, and Zhang, Zhao and LeCun (AG News);
  Casanueva et al. (Banking77); Block, and Schabus, Skowron and Trapp (10kGNAD); Maas et al. (IMDb); Androutsopoulos et
  al. (Ling-Spam); Pang and Lee (film reviews); Hersh et al., and Yao, Mao and Luo (Ohsumed); Reuters Ltd., Carnegie
  Group, Lewis and Cardoso-Cachopo (Reuters-21578, Distribution 1.0); Almeida and Gómez Hidalgo (SMS Spam); Li and Roth
  (TREC); Barbieri et al. (TweetEval); Craven et al. and Cardoso-Cachopo (WebKB); and SophonPlus (shop reviews).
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
  - probe.knn
  - trial.lead(of='probe.centroid')
  - trial.lead(of='probe.vote')
  - trial.lead(of='probe.nb')
  - trial.lead(of='probe.ridge')
  - trial.index(method='lsi')
  - trial.index(method='npmi')
