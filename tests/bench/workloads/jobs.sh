# The five launch workloads, for the tests and the benchmark. Source it after tests/lib.sh.

JOB_NAMES=(hello report javac rhino h2)

# prepare_jobs: puts what the jobs need in the current folder.
prepare_jobs() {
    local source=$ROOT/tests/bench/workloads
    cp "$source"/{Report.java,sales.txt,words.js,orders.sql} . && mkdir out
    compile_java "$SCRATCH/app" "$source/Hello.java" "$source/Report.java"
    "$JAR" --create --file app.jar -C "$SCRATCH/app" .
}

# choose_job NAME: sets ARGUMENTS, INPUT, and the GRANTS that `roe run` needs.
choose_job() {
    INPUT=/dev/null GRANTS=(--allow-read . --allow-write out)
    case $1 in
    hello) ARGUMENTS=(-cp app.jar Hello) GRANTS=() ;;
    report) ARGUMENTS=(-cp app.jar Report) GRANTS=() INPUT=sales.txt ;;
    javac) ARGUMENTS=(-cp app.jar com.sun.tools.javac.Main -proc:none -cp out -d out Report.java) ;;
    rhino) ARGUMENTS=(-cp /usr/share/java/rhino.jar org.mozilla.javascript.tools.shell.Main words.js) ;;
    h2)
        ARGUMENTS=(-cp /usr/share/java/h2.jar org.h2.tools.RunScript -url jdbc:h2:mem:t -script orders.sql -showResults)
        ;;
    esac
}
