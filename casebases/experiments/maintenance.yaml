schema_version: 1
summary: What each editor does to 3-NN, on 300 tasks cut from 15 public corpora and on 37 public tables.
credit: >-
  Figures measured on public corpora by Lang and Rennie (20 Newsgroups); Gulli, and Zhang, Zhao and LeCun (AG News);
  Casanueva et al. (Banking77); Block, and Schabus, Skowron and Trapp (10kGNAD); Maas et al. (IMDb); Androutsopoulos et
  al. (Ling-Spam); Pang and Lee (film reviews); Hersh et al., and Yao, Mao and Luo (Ohsumed); Reuters Ltd., Carnegie
  Group, Lewis and Cardoso-Cachopo (Reuters-21578, Distribution 1.0); Almeida and Gómez Hidalgo (SMS Spam); Li and Roth
  (TREC); Barbieri et al. (TweetEval); Craven et al. and Cardoso-Cachopo (WebKB); and SophonPlus (shop reviews).
  The tables are from the UCI Machine Learning Repository, in Weka's and KEEL's conversions, whose headers name their
  donors.
casebases:
  - anneal
  - audiology
  - autos
  - {source: balance.scale, name: balance_scale}
  - {source: breast.cancer, name: breast_cancer}
  - {source: breast.w, name: breast_w}
  - bupa
  - car
  - colic
  - {source: credit.g, name: credit_g}
  - diabetes
  - ecoli
  - {source: flags, read: {label: religion}}
  - glass
  - haberman
  - {source: heart.c, name: heart_c}
  - {source: heart.h, name: heart_h}
  - {source: hypothyroid, sample: {size: 2000}}
  - ionosphere
  - iris
  - {source: kr.vs.kp, name: kr_vs_kp, sample: {size: 2000}}
  - labor
  - {source: letter, sample: {size: 2000}}
  - lymph
  - {source: mushroom, sample: {size: 2000}}
  - new-thyroid
  - {source: pendigits, sample: {size: 2000}}
  - {source: primary.tumor, name: primary_tumor}
  - sonar
  - {source: spambase, sample: {size: 2000}}
  - tae
  - tic-tac-toe
  - vote
  - vowel
  - {source: waveform5000, sample: {size: 2000}}
  - wine
  - zoo
tasks:
  - name: few
    sources:
      [20newsgroups, ag_news_test, imdb_50k, lingspam, movie_reviews, ohsumed, reuters_r8, sms_spam, trec_questions,
       tweeteval_emoji_100k, webkb, zh_online_shopping]
    count: 240
    size: [300, 2000]
    classes: [2, 2, 3, 4, 6, 10]
    imbalance: [1, 1, 3, 8]
    noise: [0, 0, 0.05, 0.15]
    seed: 21
  - name: many
    sources:
      [banking77, de_10kgnad_test, reuters_r52]
    count: 60
    size: [300, 2000]
    classes: [6, 9, 20]
    imbalance: [1, 3, 8]
    noise: [0, 0, 0.05, 0.15]
    seed: 22
editors:
  [none, enn, renn, allknn, tomek, bbnr, lssm, cnn, fcnn, icfr, rcr, crr, lsbo, drop3, complexity, ter, icf, rc, cbe,
   renn>crr, bbnr>icfr, bbnr>rcr, worth(delete=0.3), worth(delete=0.5), worth(delete=0.7), worth(delete=0.85)]
classifiers: [knn]
split: 5
measured_on: all
measures:
  - overlap
  - separability
  - geometry
  - balance
  - tightness
  - ave_term_count
  - max_doc_freq(relative=true)
  - ave_doc_freq(relative=true)
  - max_idf
  - ave_idf
  - alignment.local
  - alignment.prop
  - probe.knn
  - trial.lead(of='probe.centroid')
  - trial.lead(of='probe.vote')
  - trial.lead(of='probe.nb')
  - trial.edit(algorithm='enn')
  - trial.edit(algorithm='rcr')
  - trial.edit(algorithm='worth(delete=0.5)')
  - trial.edit(algorithm='worth(delete=0.85)')
