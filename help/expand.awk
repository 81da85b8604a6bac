# Prints a page of help/ with its directives carried out. docs/commands.md describes the form.
#   @include PART   the text of parts/PART.txt
#   @accept PART    nothing, unless with_accepted is set: the command takes those options, but refers to them in prose
#   @commands       a row for each of the files in the variable `commands`

function copy(path,    line, result) {
    while ((result = getline line <path) > 0) print line
    if (result < 0) {
        print FILENAME ":" FNR ": cannot read " path >"/dev/stderr"
        exit 1
    }
    close(path)
}

function list_commands(    count, paths, i, title, dash) {
    count = split(commands, paths, " ")
    for (i = 1; i <= count; i++) {
        getline title <paths[i]
        dash = index(title, " - ")
        printf "  %-22s  %s\n", substr(title, length("roe ") + 1, dash - length("roe ") - 1), substr(title, dash + 3)
    }
}

/^@commands$/ { list_commands(); next }
/^@accept / && !with_accepted { next }
/^@(include|accept) / { copy("help/parts/" $2 ".txt"); next }
{ print }
