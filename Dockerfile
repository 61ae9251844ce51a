FROM node:22-bookworm-slim AS page
WORKDIR /src
COPY package.json package-lock.json ./
RUN npm ci
COPY . .
RUN npm run build

FROM golang:1.26-bookworm AS binary
WORKDIR /src
COPY . .
COPY --from=page /src/static/dist static/dist
ARG VERSION=unknown
# The page is already bundled, and this stage has no Node.
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    make --old-file=page binary VERSION="$VERSION"

FROM debian:bookworm-slim
COPY scripts/install.sh /opt/unwind/scripts/install.sh
RUN /opt/unwind/scripts/install.sh toolchain clang && ls /usr/lib/llvm-*/bin/llc && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --create-home unwind && install -d -o unwind -g unwind /data
COPY --from=binary /src/bin/unwind /usr/local/bin/unwind
USER 10001
ENV HOME=/home/unwind UNWIND_ADDR=0.0.0.0:8080 UNWIND_DATABASE=/data/shares.db
RUN unwind warm --target vm,wasm,x86-64,aarch64 --eh check,sjlj,table
VOLUME /data
EXPOSE 8080
HEALTHCHECK CMD ["bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/8080 && printf 'GET /healthz HTTP/1.0\\r\\nHost: localhost\\r\\n\\r\\n' >&3 && grep -q ' 200 ' <&3"]
ENTRYPOINT ["unwind"]
CMD ["serve"]
