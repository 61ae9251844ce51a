# A server, its database, a queue and two runners. docs/deploy.md explains it.
#
#   export POSTGRES_PASSWORD=$(openssl rand -hex 16) NATS_TOKEN=t$(openssl rand -hex 16)
#   docker compose up --build --detach
#   docker compose up --detach --scale runner=4

name: unwind

# The server and its runners must be one build, so they share one image.
x-unwind: &unwind
  image: unwind
  restart: unless-stopped
  stop_grace_period: 30s # Both take up to 20 s to finish their jobs.
  cap_drop: [ALL]

x-queue: &queue
  UNWIND_QUEUE: nats://${NATS_TOKEN:?Set NATS_TOKEN to a letter and then random letters and digits}@nats:4222

services:
  server:
    <<: *unwind
    build:
      context: .
      args:
        VERSION: ${VERSION:-unknown}
    environment:
      <<: *queue
      UNWIND_DATABASE: postgres://unwind:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to random letters and digits}@postgres/unwind
      UNWIND_PUBLIC_HOST: ${UNWIND_PUBLIC_HOST:-}
      UNWIND_TRUSTED_PROXY: ${UNWIND_TRUSTED_PROXY:-}
    ports: ["127.0.0.1:8080:8080"]
    networks: [default, database, queue]
    depends_on: [postgres, nats]

  runner:
    <<: *unwind
    pull_policy: never # The server's build makes the image.
    command: [runner]
    environment: *queue
    networks: [queue] # It reaches neither the database nor the internet.
    depends_on: [server]
    healthcheck:
      disable: true # The image's check needs a port. The server's /readyz shows the runners.
    deploy:
      replicas: 2

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: unwind
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["shares:/var/lib/postgresql/data"]
    networks: [database]

  nats:
    image: nats:2
    restart: unless-stopped
    command: [--auth, "${NATS_TOKEN}"]
    networks: [queue]

networks:
  database:
    internal: true
  queue:
    internal: true

volumes:
  shares:
