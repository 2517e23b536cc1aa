# docker build -t tbserve .
# docker run --rm -p 127.0.0.1:6006:6006 -v "$PWD/runs:/logs:ro" tbserve
FROM debian:12-slim AS build
WORKDIR /src
COPY . .
RUN scripts/run --version

FROM debian:12-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends libmicrohttpd12 libjansson4 libprotobuf-c1 \
       libglib2.0-0 libpcre2-8-0 libcsv3 zlib1g \
       libcmark-gfm0.29.0.gfm.6 libcmark-gfm-extensions0.29.0.gfm.6 \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /src/build/tbserve /usr/local/bin/
USER 65534:65534
EXPOSE 6006
ENTRYPOINT ["tbserve"]
CMD ["--logdir", "/logs", "--bind_all", "--port", "6006"]
