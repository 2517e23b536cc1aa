# docker build -t tbserve .
# docker run --rm -p 127.0.0.1:6006:6006 -v "$PWD/runs:/logs:ro" tbserve
FROM debian:12 AS build
WORKDIR /src
COPY . .
RUN scripts/package && mkdir /image && cp dist/tbserve-linux-* /image/tbserve \
    && cp build/package/*/stage/deb/usr/share/doc/tbserve/NOTICES /image \
    && install -d -m 1777 /image/tmp

FROM scratch
COPY --from=build /image /
USER 65534:65534
ENV XDG_STATE_HOME=/tmp
EXPOSE 6006
ENTRYPOINT ["/tbserve"]
CMD ["--logdir", "/logs", "--bind_all", "--port", "6006"]
