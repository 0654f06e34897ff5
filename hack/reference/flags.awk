# Writes docs/flags.md from the output of `syncjob-controller --help`.
BEGIN {
  print "# Controller flags\n\n<!-- Generated from cmd/syncjob-controller by `make generate`. Do not edit. -->\n"
  print "These are the flags of `syncjob-controller`. [Operations](operations.md) shows how to set them. The shipped installs add"
  print "`--leader-elect`, `--record-observed` and `--namespaces`.\n"
  print "| Flag | Default | Meaning |\n|---|---|---|"
}

$1 ~ /^--/ {
  sub(/^ +/, "")
  match($0, /  +/)
  flag = substr($0, 1, RSTART - 1)
  meaning = substr($0, RSTART + RLENGTH)
  value = ""
  if (match(meaning, / [(]default [^)]*[)]$/)) {
    value = "`" substr(meaning, RSTART + 10, RLENGTH - 11) "`"
    meaning = substr(meaning, 1, RSTART - 1)
    gsub(/"/, "", value)
  }
  gsub(/</, "\\&lt;", meaning)
  print "| `" flag "` | " value " | " meaning " |"
}
