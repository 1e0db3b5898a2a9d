# Put DISCORD_TOKEN='...' and any RAMBLEBOT_* settings in deploy/.env, then: docker compose up -d --build
# Keep each value in 'single quotes', or Compose expands a $ in it and cuts it at a space before a #.
name: ramblebot

services:
  ramblebot:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: .env
    # Docker restarts on any exit code. The image's `run --wait-on-fault` keeps that from becoming a loop.
    restart: unless-stopped
    init: true
    stop_grace_period: 1m
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    volumes:
      - data:/data
      - backup:/backup

volumes:
  data:
  backup:
