# Two Homestretch processes behind Caddy. docs/deployment.md says what to put in .env, beside this file.
name: homestretch

x-app: &app
  build: ..
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  environment:
    HOMESTRETCH_URL: https://${HOMESTRETCH_DOMAIN:?set it in deploy/.env}
    HOMESTRETCH_SECRET_KEY: ${HOMESTRETCH_SECRET_KEY:?set it in deploy/.env}
    DATABASE_URL: postgres://homestretch:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/homestretch
    REDIS_URL: redis://redis:6379/0
    HOMESTRETCH_SIGNUP: ${HOMESTRETCH_SIGNUP:-}
    HOMESTRETCH_GUESTS: ${HOMESTRETCH_GUESTS:-}
    HOMESTRETCH_GAMES_PER_HOUR: ${HOMESTRETCH_GAMES_PER_HOUR:-}
    DISCORD_CLIENT_ID: ${DISCORD_CLIENT_ID:-}
    DISCORD_CLIENT_SECRET: ${DISCORD_CLIENT_SECRET:-}
  volumes:
    - data:/data
  ulimits:
    nofile: 65536
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  app1: *app
  app2: *app

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: homestretch
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, homestretch]
      interval: 5s
      start_period: 60s

  # It only passes messages on, so it has nothing to save.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  caddy:
    image: caddy:2
    restart: unless-stopped
    environment:
      HOMESTRETCH_DOMAIN: ${HOMESTRETCH_DOMAIN:?set it in deploy/.env}
      HOMESTRETCH_UPSTREAMS: app1:8000 app2:8000
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - caddy:/data
    ulimits:
      nofile: 262144
    depends_on: [app1, app2]

volumes:
  data:
  postgres:
  caddy:
