import json

import cbrtext


def test_gives_the_librarys_figures(run, corpus):
    printed = json.loads(run("estimate", corpus, "--classifiers", "nb,knn(k=5)", "--format", "json").stdout)
    assert printed == cbrtext.estimate(corpus, ["nb", "knn(k=5)"]).to_dict()


def test_prints_the_method_and_the_baseline(run, corpus):
    printed = run("estimate", corpus, "--classifiers", "knn", "--folds", 3).stdout
    assert "on 3 folds" in printed
    assert "majority" in printed


def test_a_wrong_name_gets_a_message(run, corpus):
    assert "svm" in run("estimate", corpus, "--classifiers", "smv", status=1).stderr
