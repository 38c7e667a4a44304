<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.lakelet</groupId>
    <artifactId>lakelet</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>lakelet-benchmarks</artifactId>
  <description>Races of the lakelet command against other ways to do its job</description>

  <dependencies>
    <dependency>
      <groupId>dev.lakelet</groupId>
      <artifactId>lakelet-local</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- For the throw-away PostgreSQL, which needs JUnit to load. -->
    <dependency>
      <groupId>dev.lakelet</groupId>
      <artifactId>lakelet-postgres</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <version>2.0.0.1</version>
    </dependency>
  </dependencies>
</project>
