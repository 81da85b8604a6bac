# With page.awk, makes a manual page. The variables `section`, `version` and `date` go in its header.

# Each character that roff would prettify stays as a user must type it, and `code` is bold.
function roff(text,    result, i, character, is_code) {
    for (i = 1; i <= length(text); i++) {
        character = substr(text, i, 1)
        if (character == "`") result = result ((is_code = !is_code) ? "\\fB" : "\\fR")
        else result = result (character in escapes ? escapes[character] : character)
    }
    return (text ~ /^\./ ? "\\&" : "") result
}

# What is typed as it stands is bold, and what stands for something else is italic.
function synopsis(text,    result, word) {
    while (match(text, /<[a-z]+>|[A-Z][A-Z_]+(-[A-Z]+)?|[-a-zA-Z0-9][-a-zA-Z0-9:\/']*/)) {
        word = substr(text, RSTART, RLENGTH)
        result = result roff(substr(text, 1, RSTART - 1))
        text = substr(text, RSTART + RLENGTH)
        result = result (word ~ /^[<A-Z]/ && heading != "Environment" ? "\\fI" : "\\fB") roff(word) "\\fR"
    }
    return result roff(text)
}

function on_title(summary,    name) {
    escapes["\\"] = "\\e"; escapes["-"] = "\\-"; escapes["'"] = "\\(aq"; escapes["~"] = "\\(ti"; escapes["^"] = "\\(ha"
    name = title
    sub(/ /, "-", name)
    printf ".TH %s %s %s \"roe %s\" \"roe manual\"\n.nh\n.ad l\n", roff(toupper(name)), section, date, version
    print ".SH NAME\n" roff(name " - " summary)
}

function on_heading(name) {
    if (is_in_example) on_example("")
    print ".SH " (name == "Usage" ? "SYNOPSIS" : toupper(name))
}

function on_usage(words) { print "\\fB" roff(title) "\\fR " synopsis(words) "\n.br" }

function on_row(term, meaning) { print ".TP\n" synopsis(term) "\n" roff(meaning) }

function on_prose(text) {
    text = roff(text)
    if (heading == "See also") gsub(/[a-z][-a-z\\]*/, "\\fB&\\fR", text)
    print ".PP\n" text
}

function on_example(line,    is_command) {
    is_command = line != "" && line !~ /^#/
    if (is_command != is_in_example) print is_command ? ".RS 4\n.EX" : ".EE\n.RE\n.PP"
    is_in_example = is_command
    if (line != "") print roff(is_command ? line : substr(line, 3))
}
