# From the top of the checkout: docker build --file deploy/Dockerfile --tag firn .
FROM debian:stable-slim AS build
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates python3-venv
ENV FIRN_CACHE=/opt/firn
COPY . /source
# The binary finds its libraries where they were when it was built.
RUN /source/dev build && mkdir /runtime && cp --archive --parents /opt/firn/build-*/lib/*.so* /opt/firn/build-*/ssl /runtime

FROM debian:stable-slim
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates curl tzdata \
  && rm -rf /var/lib/apt/lists/* && useradd --system firn && install --directory --owner firn /data
COPY --from=build /runtime /
COPY --from=build /source/build/firn /usr/local/bin/firn
USER firn
ENV FIRN_DATA=/data FIRN_LISTEN=0.0.0.0:8181 FIRN_CONSOLE_LINK=false
VOLUME /data
EXPOSE 8181
HEALTHCHECK CMD ["curl", "--fail", "--silent", "http://127.0.0.1:8181/healthz"]
ENTRYPOINT ["firn"]
CMD ["serve"]
