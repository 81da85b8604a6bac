# With page.awk, makes the table that roe-complete reads. A line has a kind, a word, its value and its meaning:
#   option    --jobs    N    keep up to N running    the value is the next word, or follows `=`; `-` if it takes none
#   prefix    -Xmx      -    the largest size        the value is attached
#   operand   PID       -    -                       what may come first; a word in lower case stands for itself
#   later     FILE      -    -                       what may follow that; `...` for more of the same
#   way       java      -    the JDK's own           a part of the value WAYS

function emit(kind, word, value, meaning) {
    if (!seen[kind word]++) print kind "\t" word "\t" (value == "" ? "-" : value) "\t" (meaning == "" ? "-" : meaning)
}

function on_usage(words,    count, tokens, i, kind, choice_count, choices, j) {
    gsub(/\[(-|[A-Z-]*OPTION)[^]]*\](\.\.\.)?/, "", words)
    if (words ~ /\.\.\./ && words !~ /ARG/) emit("later", "...")
    gsub(/\.\.\./, "", words)
    gsub(/[][]/, "", words)
    count = split(words, tokens, " ")
    kind = "operand"
    for (i = 1; i <= count; i++) {
        if (tokens[i] ~ /^-/) {
            i++
            continue
        }
        choice_count = split(tokens[i], choices, "|")
        for (j = 1; j <= choice_count; j++) emit(kind, choices[j])
        kind = "later"
    }
}

# In `-j, --jobs N` the value is that of every form.
function on_row(term, meaning,    count, forms, i, value, word) {
    if (heading == "Commands") emit("operand", term, "", meaning)
    if (heading == "Ways" && term !~ /\+/) emit("way", term, "", meaning)
    if (term !~ /^-/) return
    sub(/\. .*/, "", meaning)
    count = split(term, forms, ", ")
    if (match(forms[count], / /)) value = substr(forms[count], RSTART + 1)
    for (i = 1; i <= count; i++) {
        word = forms[i]
        sub(/ .*/, "", word)
        if (sub(/<.*/, "", word) || sub(/=.*/, "=", word)) emit("prefix", word, "", meaning)
        else emit("option", word, value, meaning)
    }
}

function on_title(summary) {}
function on_heading(name) {}
function on_prose(text) {}
function on_example(line) {}
