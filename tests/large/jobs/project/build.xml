<project name="shop" default="report">
  <property name="project.version" value="1.2"/>
  <property name="out" location="../out"/>

  <target name="compile">
    <delete dir="${out}/classes" quiet="true"/>
    <mkdir dir="${out}/classes"/>
    <javac srcdir="src/main/java" destdir="${out}/classes" includeantruntime="false" debug="true"/>
    <copy todir="${out}/classes">
      <fileset dir="src/main/resources"/>
      <filterchain><expandproperties/></filterchain>
    </copy>
  </target>

  <target name="package" depends="compile">
    <jar destfile="${out}/shop.jar" basedir="${out}/classes" modificationtime="1577836800000">
      <manifest><attribute name="Created-By" value="shop"/></manifest>
    </jar>
    <bzip2 src="${out}/shop.jar" destfile="${out}/shop.jar.bz2"/>
  </target>

  <target name="report" depends="package">
    <checksum file="${out}/shop.jar.bz2" algorithm="SHA-256" property="digest"/>
    <resourcecount property="entries"><zipfileset src="${out}/shop.jar"/></resourcecount>
    <echo message="${entries} entries, ${digest}"/>
    <delete><fileset dir="${out}" includes="shop.jar*"/></delete>
  </target>
</project>
