# From the top of the repository: docker build -f sim-scenarios/sweep/Dockerfile -t towtank:1.0.0 .
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN mvn -B -q -Dquick -Dmaven.test.skip -pl sim-scenarios -am package

FROM eclipse-temurin:17-jre
COPY --from=build /src/sim-scenarios/target/towtank.jar /opt/towtank.jar
# Unlike JAVA_TOOL_OPTIONS, options given here print nothing, so a shard's log is its JSON alone.
RUN printf '%s\n' '#!/bin/sh' \
      'exec java -XX:+UseSerialGC -XX:MaxRAMPercentage=70 -XX:-UsePerfData $JAVA_OPTS -jar /opt/towtank.jar "$@"' \
      >/usr/local/bin/towtank && chmod 755 /usr/local/bin/towtank
USER 65532:65532
ENTRYPOINT ["towtank"]
