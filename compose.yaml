# A team server behind Caddy, which gets its own TLS certificate. See docs/deployment.md.
x-smellsort: &smellsort
  build: .
  restart: unless-stopped
  environment:
    SMELLSORT_URL: https://${SMELLSORT_DOMAIN:?set SMELLSORT_DOMAIN in .env}
    SMELLSORT_DATABASE_URL: postgresql://smellsort:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}@postgres/smellsort
    SMELLSORT_BROKER_URL: redis://redis:6379/0
    # Only the proxy can reach the web service, which publishes no port.
    SMELLSORT_TRUSTED_PROXY: "*"
    OPENAI_BASE_URL:
    OPENAI_API_KEY:
  volumes:
    - home:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  web: *smellsort
  worker:
    <<: *smellsort
    command: worker
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: smellsort
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username smellsort
      interval: 2s
      retries: 30
    volumes:
      - postgres:/var/lib/postgresql/data
  redis:
    image: redis:7
    restart: unless-stopped
  proxy:
    image: caddy:2
    restart: unless-stopped
    command: caddy reverse-proxy --from ${SMELLSORT_DOMAIN} --to web:8000
    ports: ["80:80", "443:443"]
    volumes:
      - certificates:/data

volumes:
  home:
  postgres:
  certificates:
