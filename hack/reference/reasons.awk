# Writes docs/reasons.md from api/v1alpha1/reasons.go.
BEGIN {
  print "# Reasons\n\n<!-- Generated from api/v1alpha1/reasons.go by `make generate`. Do not edit. -->\n"
  print "`status.reason` says why a run is in its phase, and `status.message` gives the particulars. Later releases may add reasons,"
  print "and will rename none."
}

/^\t?\/\// {
  sub(/^\t?\/\/ ?/, "")
  comment = comment (comment == "" ? "" : " ") $0
  next
}

# The first sentence of a group's comment is its heading, and the rest introduces its table.
/^const \($/ {
  end = index(comment, ".")
  print "\n## " substr(comment, 1, end - 1) "\n"
  if (end < length(comment)) print substr(comment, end + 2) "\n"
  print "| Reason | Phase | Meaning |\n|---|---|---|"
}

/ Reason = "/ {
  if (!match(comment, "^" $1 " [(][^)]+[)] means that ")) {
    print FILENAME ":" FNR ": the comment must begin with: " $1 " (PHASE) means that" >"/dev/stderr"
    exit 1
  }
  meaning = substr(comment, RLENGTH + 1)
  split(comment, phase, /[()]/)
  gsub(/"/, "`", $4)
  print "| " $4 " | " phase[2] " | " toupper(substr(meaning, 1, 1)) substr(meaning, 2) " |"
}

{ comment = "" }
