# From the top of the checkout: docker build -f packaging/Dockerfile -t loregraph .

# DuckDB's library needs glibc, so both stages are the same Debian.
FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=1 GOTOOLCHAIN=auto go build -trimpath -ldflags="-s -w" -o /loregraph ./cmd/loregraph

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl libstdc++6 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /data --no-create-home loregraph \
    && install -d -o loregraph -g loregraph -m 700 /data
COPY --from=build /loregraph /usr/local/bin/loregraph
USER 10001:10001
ENV LOREGRAPH_HOME=/data LOREGRAPH_MEMORY=memory
WORKDIR /data
VOLUME /data
EXPOSE 3030
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s CMD ["curl", "-fsS", "http://127.0.0.1:3030/healthz"]
ENTRYPOINT ["loregraph"]
# Without LOREGRAPH_TOKEN, the server keeps a token of its own in /data/memory/memory.duckdb.token.
# It speaks plain HTTP, so publish the port on loopback or behind a proxy that does TLS.
CMD ["serve", "--listen", "0.0.0.0:3030", "--json"]
