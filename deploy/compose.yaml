# Two servers and a worker over PostgreSQL and Redis, for the proxy in nginx.conf to stand in front of.
# The project's CI has not built or started these images.
#
#   export MOONTABLE_URL=https://wolves.example.org POSTGRES_PASSWORD=$(openssl rand -hex 16)   # Keep both.
#   docker compose -f deploy/compose.yaml up --build --detach
#   docker compose -f deploy/compose.yaml logs first second   # Shows the link that makes the first operator.
name: moontable

x-moontable: &moontable
  build:
    context: ..
    args:
      EXTRAS: ${MOONTABLE_EXTRAS:-postgres,uvicorn} # Add `heic` for phones' HEIC photos.
  restart: unless-stopped
  init: true
  environment:
    MOONTABLE_URL: ${MOONTABLE_URL:?the address that people type}
    DATABASE_URL: postgres://moontable:${POSTGRES_PASSWORD:?letters and digits}@postgres/moontable
    REDIS_URL: redis://redis
    # Each of these is passed on only if it is set in the shell. Paths and URLs are the container's.
    MOONTABLE_OPEN_SIGN_UP:
    MOONTABLE_TIME_ZONE:
    MOONTABLE_SECRET_KEY:
    MOONTABLE_ENCRYPTION_KEY:
    MOONTABLE_TABLES_PER_ACCOUNT:
    MOONTABLE_SOCKETS_PER_ACCOUNT:
    MOONTABLE_LONG_POLLS_PER_ACCOUNT:
    MOONTABLE_REQUESTS_PER_MINUTE:
    MOONTABLE_LLM_URL:
    MOONTABLE_LLM_MODEL:
    MOONTABLE_LLM_KEY:
    MOONTABLE_LLM_PROVIDER:
    MOONTABLE_LLM_SECONDS:
    MOONTABLE_LLM_CONTEXT:
    MOONTABLE_LLM_EXTRA:
    MOONTABLE_IMAGE_CONFIG:
    MOONTABLE_PICTURE_JOBS:
    ZHIPU_API_KEY:
    ZHIPU_BASE_URL:
    ZHIPU_DRAW_MODEL:
    ZHIPU_DRAW_SIZE:
    ZHIPU_VISION_MODEL:
    ZHIPU_FALLBACK_VISION_MODEL:
  volumes: [data:/data] # Shared: it holds the secret key and the pictures.
  depends_on:
    postgres: {condition: service_healthy}

x-serve: &serve [serve, --host, 0.0.0.0, --port, "8000", --no-worker]

services:
  first:
    <<: *moontable
    command: *serve
    ports: ["127.0.0.1:8000:8000"]
  second:
    <<: *moontable
    command: *serve
    ports: ["127.0.0.1:8001:8000"]
  worker:
    <<: *moontable
    command: [worker]
    healthcheck: {disable: true}
  postgres:
    image: postgres:15
    restart: unless-stopped
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: moontable
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, moontable]
      interval: 2s
      retries: 30
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes:
  data:
  postgres:
