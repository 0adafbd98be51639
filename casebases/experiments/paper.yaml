schema_version: 1
summary: The experiment of Dileep and Chakraborti (2013), with sms_spam in place of Usremail.
casebases: [relpol, hardware, recreation, science, lingspam, sms_spam]
trials: 15
split: {train: 0.2, test: 0.2}
measured_on: queries
measures: [alignment, textual.game, separability.profile, textual.cox_lewis]
classifiers: [svm, nb, knn, crn, randforest, aligned_knn]
plot: alignment.wt2
published:
  source: Dileep and Chakraborti (2013), Table 1, for one of their trials.
  correlations:
    alignment.unwt1: {svm: 0.95, nb: 0.96, knn: 0.96, crn: 0.65, randforest: 0.80}
    alignment.wt1: {svm: 0.95, nb: 0.96, knn: 0.96, crn: 0.64, randforest: 0.80}
    alignment.unwt2: {svm: 0.94, nb: 0.95, knn: 0.94, crn: 0.65, randforest: 0.78}
    alignment.wt2: {svm: 0.93, nb: 0.95, knn: 0.93, crn: 0.62, randforest: 0.76}
    alignment.comb: {svm: 0.95, nb: 0.96, knn: 0.95, crn: 0.65, randforest: 0.79}
    alignment.prop: {svm: 0.95, nb: 0.89, knn: 0.94, crn: 0.75, randforest: 0.91}
