# Reads an expanded page of help, and tells the script that is loaded with it of each piece, by calling its
# on_title, on_heading, on_usage, on_example, on_row and on_prose.

function end_block() {
    if (meaning != "") on_row(text, meaning)
    else if (text != "") on_prose(text)
    text = meaning = ""
}

function joined(start, rest) {
    sub(/^ +/, "", rest)
    return start == "" ? rest : start " " rest
}

{ lines[NR] = $0 }

END {
    title = substr(lines[1], 1, index(lines[1], " - ") - 1)
    on_title(substr(lines[1], length(title " - ") + 1))
    for (number = 2; number <= NR; number++) {
        line = lines[number]
        content = substr(line, 3)
        if (line ~ /^[^ ]/) {
            end_block()
            on_heading(heading = substr(line, 1, length(line) - 1))
        } else if (heading == "Examples") {
            on_example(content)
        } else if (line == "") {
            end_block()
        } else if (heading == "Usage") {
            on_usage(substr(content, length(title " ") + 1))
        } else if (content ~ /^ /) {
            meaning = joined(meaning, content)
        } else if (index(content, "  ") || lines[number + 1] ~ /^   /) {
            end_block()
            gap = index(content "  ", "  ")
            text = substr(content, 1, gap - 1)
            meaning = joined("", substr(content, gap))
        } else {
            text = joined(text, content)
        }
    }
    end_block()
}
