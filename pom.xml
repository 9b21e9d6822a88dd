<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.secperm</groupId>
  <artifactId>secperm</artifactId>
  <version>${revision}</version>
  <packaging>pom</packaging>

  <name>secperm</name>
  <description>Explains why a pod's file permissions or bindings came out as they did</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <modules>
    <module>shared</module>
    <module>plugin</module>
    <module>function</module>
    <module>native</module>
  </modules>

  <properties>
    <!-- A release passes -Drevision=X.Y.Z. -->
    <revision>0.1.0-SNAPSHOT</revision>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>
    <!-- The BOM pins Jackson, picocli, fabric8 and JUnit for every module. -->
    <quarkus.version>3.33.2</quarkus.version>
    <lint.strict>true</lint.strict>
    <!-- Without profiles GraalVM inlines only the smallest methods. Wider limits save time on large input, but 60 nodes and 3 calls add 30 MB. -->
    <secperm.optimisation>-O2,-H:+UnlockExperimentalVMOptions,-H:MaxNodesInTrivialMethod=40,-H:MaxInvokesInTrivialMethod=2,-H:MaxNodesInTrivialLeafMethod=100,-H:-UnlockExperimentalVMOptions</secperm.optimisation>
    <secperm.nativeFunction>true</secperm.nativeFunction>
    <jline.version>3.30.6</jline.version>
    <!-- docs/development.md describes these. Left empty, the tests that need them are skipped. -->
    <secperm.binary/>
    <secperm.kubeconfig/>
    <secperm.pspKubeconfig/>
    <secperm.local/>
    <secperm.function/>
    <secperm.restartApiServer/>
    <secperm.loadImages/>
    <secperm.upstream/>
    <secperm.image/>
    <secperm.charts/>
    <secperm.moreCharts/>
    <secperm.clientCa/>
    <secperm.programs/>
    <secperm.programsImage/>
    <secperm.update/>
    <secperm.seed>1</secperm.seed>
    <secperm.pods>60</secperm.pods>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <!-- CEL needs a newer one than the BOM has. -->
        <groupId>com.google.protobuf</groupId>
        <artifactId>protobuf-java</artifactId>
        <version>4.36.2</version>
      </dependency>
      <dependency>
        <groupId>com.tngtech.archunit</groupId>
        <artifactId>archunit</artifactId>
        <version>1.5.1</version>
      </dependency>
      <dependency>
        <groupId>io.quarkus</groupId>
        <artifactId>quarkus-bom</artifactId>
        <version>${quarkus.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.16.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.3.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.6.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-failsafe-plugin</artifactId>
          <version>3.6.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-shade-plugin</artifactId>
          <version>3.6.2</version>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
          <configuration>
            <java>
              <palantirJavaFormat>
                <version>2.103.0</version>
              </palantirJavaFormat>
              <removeUnusedImports/>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <profile>
      <id>quick-build</id>
      <activation>
        <property>
          <name>quickBuild</name>
        </property>
      </activation>
      <properties>
        <secperm.optimisation>-Ob</secperm.optimisation>
      </properties>
    </profile>
    <profile>
      <!-- Spotless and Checkstyle on all code; Error Prone with NullAway on the source. -->
      <id>lint</id>
      <build>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-checkstyle-plugin</artifactId>
            <version>3.6.0</version>
            <dependencies>
              <dependency>
                <groupId>com.puppycrawl.tools</groupId>
                <artifactId>checkstyle</artifactId>
                <version>12.3.1</version>
              </dependency>
            </dependencies>
            <configuration>
              <configLocation>${maven.multiModuleProjectDirectory}/.ci/checkstyle.xml</configLocation>
              <includeTestSourceDirectory>true</includeTestSourceDirectory>
              <includeResources>false</includeResources>
              <includeTestResources>false</includeTestResources>
            </configuration>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <failOnWarning>${lint.strict}</failOnWarning>
                  <compilerArgs combine.children="append">
                    <arg>-Xlint:all,-processing,-serial,-classfile,-path</arg>
                    <arg>-XDcompilePolicy=simple</arg>
                    <arg>--should-stop=ifError=FLOW</arg>
                    <!-- Trees are compared by identity on purpose, and only Guava's collections count as immutable. -->
                    <arg>-Xplugin:ErrorProne -Xep:ReferenceEquality:OFF -Xep:ImmutableEnumChecker:OFF -Xep:IdentityHashMapUsage:OFF -Xep:NullAway:WARN -XepOpt:NullAway:AnnotatedPackages=dev.secperm</arg>
                  </compilerArgs>
                  <annotationProcessorPaths combine.children="append">
                    <path>
                      <groupId>com.google.errorprone</groupId>
                      <artifactId>error_prone_core</artifactId>
                      <version>2.42.0</version>
                    </path>
                    <path>
                      <groupId>com.uber.nullaway</groupId>
                      <artifactId>nullaway</artifactId>
                      <version>0.14.4</version>
                    </path>
                  </annotationProcessorPaths>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
