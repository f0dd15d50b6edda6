# Build from the root of the checkout: docker build -f deploy/Dockerfile -t unstale .
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    mvn -B -q -Dquick -Dmaven.test.skip -pl daemon -am package

# The demo's traffic, for docker-compose.yml. A plain build leaves these two stages out.
FROM build AS build-traffic
RUN --mount=type=cache,target=/root/.m2 \
    mvn -B -q -Dquick -Dmaven.test.skip -pl demo -am package \
    dependency:copy-dependencies -DincludeScope=runtime -DexcludeTypes=pom

FROM eclipse-temurin:17-jre AS traffic
COPY --from=build-traffic /source/demo/target/*.jar /source/demo/target/dependency /traffic/
USER 65532:65532
ENTRYPOINT ["java", "-XX:+UseSerialGC", "-Xmx64m", "-Dslf4j.internal.verbosity=ERROR", \
    "-cp", "/traffic/*", "dev.unstale.demo.Traffic"]

FROM eclipse-temurin:17-jre
COPY --from=build /source/daemon/target/unstale /usr/local/lib/unstale
RUN ln -s /usr/local/lib/unstale/bin/unstale /usr/local/bin/unstale

# A number, so that Kubernetes can tell that it is not root.
USER 65532:65532
# Loopback, the default, cannot be reached from outside a container.
ENV UNSTALE_HTTP=0.0.0.0:9464 \
    UNSTALE_MAPPINGS=/etc/unstale/mappings.yaml
EXPOSE 9464
ENTRYPOINT ["unstale"]
CMD ["run"]
