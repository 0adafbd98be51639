schema_version: 1
source: 20newsgroups
# These name the group or its moderator. The "bydate" version keeps a few, mostly where a post quotes another.
drop_headers:
  [Newsgroups, Xref, Followup-To, Followups-To, Newsgroup, Path, Approved, Distribution, X-To, X-Apparently-To, X-Received]
credit: 20 Newsgroups, by Ken Lang; the "bydate" version by Jason Rennie.
published: 20news-bydate.tar.gz at http://people.csail.mit.edu/jrennie/20Newsgroups/
