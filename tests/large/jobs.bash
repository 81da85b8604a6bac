# Jobs for eleven large programs from Debian's packages, for tests/large/run and the benchmark. Source it after
# tests/lib.sh. Each job can be repeated, prints the same each time, and writes only in `out`.

LARGE_JOBS=(ant maven tomcat groovy scala lucene junit ecj clojure jython xalan)

# jars NAME...: a class path of jars in /usr/share/java.
jars() { printf '/usr/share/java/%s.jar\n' "$@" | paste -sd :; }

TOMCAT_JARS=$(jars tomcat10-embed-core jakarta-annotation-api)
JUNIT_JARS=$(jars junit-jupiter-{api,engine,params} junit-platform-{commons,engine,launcher} opentest4j apiguardian-api \
    opentest4j-reporting-{events,schema} mockito-core byte-buddy byte-buddy-agent objenesis)
LUCENE_JARS=/usr/share/maven-repo/org/apache/lucene/lucene-core/8.x/lucene-core-8.x.jar

# prepare_large_jobs: installs the programs, and puts what the jobs need in the current folder.
prepare_large_jobs() {
    "$ROOT/scripts/install-packages" large || exit
    cp -r "$ROOT/tests/large/jobs/." . && mkdir -p out
    compile_java "$SCRATCH/large" -cp "$TOMCAT_JARS:$JUNIT_JARS:$LUCENE_JARS" ./*.java project/src/main/java/shop/*.java
    "$JAR" --create --file large.jar -C "$SCRATCH/large" .
    seq 20000 | awk 'BEGIN { print "<orders>" } END { print "</orders>" }
        { printf "<order customer=\"c%d\"><price>%d.%d</price></order>\n", $1 * $1 % 499, $1 % 97, $1 % 10 }' >orders.xml
}

# choose_large_job NAME: sets ARGUMENTS, which start with the class path, and the GRANTS that `roe run` needs.
choose_large_job() {
    GRANTS=(--allow-read . --allow-read /usr/share --allow-write out)
    case $1 in
    ant)
        ARGUMENTS=(-cp "$(jars ant-launcher)" -Dant.home=/usr/share/ant org.apache.tools.ant.launch.Launcher -nouserlib
            -silent -f project/build.xml)
        ;;
    maven)
        GRANTS+=(--allow-read /etc/maven)
        ARGUMENTS=(-cp "$(jars plexus-classworlds)" -Dclassworlds.conf=/usr/share/maven/bin/m2.conf -Duser.home=out
            -Dmaven.home=/usr/share/maven -Dmaven.multiModuleProjectDirectory=project
            -Dmaven.repo.local=/usr/share/maven-repo -Djansi.noreset=true
            -Dorg.slf4j.simpleLogger.log.org.apache.maven.cli.event=warn
            org.codehaus.plexus.classworlds.launcher.Launcher --offline --batch-mode -f project
            $(maven_goal resources resources) $(maven_goal compiler compile) $(maven_goal jar jar))
        ;;
    tomcat) ARGUMENTS=(-cp "large.jar:$TOMCAT_JARS" Site) GRANTS+=(--allow-net) ;;
    groovy) ARGUMENTS=(-cp '/usr/share/groovy/lib/*' groovy.ui.GroovyMain ledger.groovy) ;;
    scala)
        ARGUMENTS=(-cp '/usr/share/scala-2.11/lib/*' -Dscala.usejavacp=true
            scala.tools.nsc.MainGenericRunner -nocompdaemon -language:implicitConversions Calculator.scala)
        ;;
    lucene) ARGUMENTS=(-cp "large.jar:$LUCENE_JARS" Search) ;;
    junit) ARGUMENTS=(-cp "large.jar:$JUNIT_JARS" BasketTest) ;;
    ecj)
        ARGUMENTS=(-cp "$(jars eclipse-jdt-core)" org.eclipse.jdt.internal.compiler.batch.Main -17 -proc:none -nowarn -d out/ecj
            -cp "$TOMCAT_JARS:$JUNIT_JARS:$LUCENE_JARS" {BasketTest,Search,Site}.java project/src)
        ;;
    clojure) ARGUMENTS=(-cp "$(jars clojure)" clojure.main accounts.clj) ;;
    jython)
        ARGUMENTS=(-cp "$(jars jython)" -Dpython.home=/usr/share/jython -Dpython.cachedir.skip=true org.python.util.jython
            -B -S routes.py)
        ;;
    xalan) ARGUMENTS=(-cp "$(jars xalan2 serializer xercesImpl)" org.apache.xalan.xslt.Process -in orders.xml -xsl orders.xsl) ;;
    *) fail "no such job: $1; there are: ${LARGE_JOBS[*]}" ;;
    esac
}

# maven_goal PLUGIN GOAL: the goal, in the version of the plug-in that is installed.
maven_goal() {
    local jars=(/usr/share/maven-repo/org/apache/maven/plugins/maven-$1-plugin/*/*.jar)
    echo "org.apache.maven.plugins:maven-$1-plugin:$(basename "$(dirname "${jars[-1]}")"):$2"
}
