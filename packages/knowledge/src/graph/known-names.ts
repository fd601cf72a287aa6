// Names that need no context to be recognised. `A=B` is an alias B of A, and `?` marks one that is also a plain word.
import type { EntityType } from './findings.js';

const PRODUCTS: Partial<Record<EntityType, string>> = {
  service: `PostgreSQL=Postgres=postgres, MySQL, MariaDB, SQLite, MongoDB=Mongo, Redis, Valkey, Memcached, Cassandra,
    DynamoDB, Elasticsearch, OpenSearch, Meilisearch, Algolia, ClickHouse, DuckDB, Snowflake, BigQuery, Redshift,
    Databricks, Kafka, RabbitMQ, NATS, SQS, SNS, Kinesis, S3, MinIO, EC2, ECS, EKS, ECR, RDS, GKE, GCS, CloudFront,
    CloudWatch, CloudTrail, Route 53, Secrets Manager, Lambda?, AWS, GCP, Azure, Cloudflare, Vercel, Netlify, Heroku,
    Fly.io, DigitalOcean, Hetzner, Backblaze, Supabase, Firebase, Firestore, FCM, Auth0, Okta, Keycloak, Cognito,
    Stripe, PayPal, Adyen, Shopify, Twilio, SendGrid, Mailgun, Postmark, Mailpit, Sentry, Datadog, Grafana, Prometheus,
    Loki, Jaeger, PagerDuty, Slack?, Discord, Jira, GitHub Actions, GitHub, GitLab, Bitbucket, CircleCI, Jenkins,
    Docker Hub, Argo CD=ArgoCD, Kubernetes=k8s, Nginx=nginx, Caddy, Traefik, HAProxy, Envoy, Istio, CoreDNS, Karpenter,
    PgBouncer, Airflow, Dagster, Temporal?, Vault?, Consul, OpenAI, Anthropic, Hugging Face, MLflow, Salesforce,
    HubSpot, Google Maps, OpenStreetMap, ChirpStack, Steam?`,
  package: `React Native, React?, Next.js, Vue=Vue.js, Nuxt, Svelte, SvelteKit, Angular, Astro, Redux, Zustand, MobX,
    TanStack Query=React Query, Tailwind=Tailwind CSS, styled-components, Radix, Framer Motion, jQuery, Lodash=lodash,
    Axios=axios, Zod=zod, Express?, Fastify, NestJS, Hono, tRPC, Prisma, Drizzle, TypeORM, Sequelize, Knex, Kysely,
    Mongoose, BullMQ, Socket.IO, Electron, Tauri, Three.js, PDFKit, Django, Flask, FastAPI, SQLAlchemy, Alembic,
    Pydantic=pydantic, Celery, NumPy=numpy, pandas=Pandas, Polars=polars, SciPy=scipy, scikit-learn, PyTorch, TensorFlow,
    JAX, Keras, Matplotlib=matplotlib, LangChain, Spark?, Rails?, Sidekiq, Devise?, RSpec, Laravel, Symfony, Spring Boot,
    Hibernate, Retrofit?, OkHttp, Hilt, Room?, WorkManager, CameraX, Jetpack Compose, SwiftUI, Flutter, Tokio=tokio,
    serde=Serde, Axum=axum, Actix, Bevy, GORM, OpenTelemetry, OpenSSL, Zephyr, FreeRTOS, MCUboot, MapLibre, SQLCipher`,
  tool: `Docker Compose, Docker, Podman, Terraform, OpenTofu, Pulumi, Ansible, Helm, Kustomize, Webpack=webpack, Vite,
    esbuild, Rollup?, Babel, Turborepo, pnpm, Yarn, Bun, ESLint, Prettier?, Biome?, Jest, Vitest, Mocha, Playwright,
    Cypress, Puppeteer, Selenium, Storybook, Lighthouse, pytest, Ruff=ruff, mypy, Poetry?, Gradle, Maven, CMake, Bazel,
    Clippy=clippy, RuboCop, dbt, FFmpeg=ffmpeg, Xcode, Figma, Godot, Unity?, Blender, systemd`,
  technology: `TypeScript, JavaScript, Python, Rust?, Kotlin, Java, Swift?, Ruby?, PHP, Elixir, Node.js, Deno, GraphQL,
    gRPC, Protobuf, WebAssembly, WebSocket=WebSockets, WebRTC, OAuth, OIDC, JWT=JWTs, MQTT, LoRaWAN, Parquet, ONNX,
    CUDA, CSS Modules`,
};

export interface Product {
  name: string;
  type: EntityType;
  /** Its capital says nothing at the start of a sentence. */
  isPlainWord: boolean;
}

let products: Map<string, Product> | undefined;

/** By each of their spellings. */
export function knownProducts(): Map<string, Product> {
  products ??= new Map(
    Object.entries(PRODUCTS).flatMap(([type, list]) =>
      list.split(/,\s+/).flatMap((entry) => {
        const spellings = entry.replace('?', '').split('=');
        const product = { name: spellings[0], type, isPlainWord: entry.endsWith('?') } as Product;
        return spellings.map((spelling) => [spelling, product] as const);
      }),
    ),
  );
  return products;
}

export const canonicalName = (name: string): string => knownProducts().get(name)?.name ?? name;

/** Given names that are rarely anything else. Other people are known by what is said of them. */
export const GIVEN_NAMES = `Aaron Adam Ahmed Aisha Alex Ali Alice Amir Amy Ana Andrea Andrew Anna Ben Bob Carlos Carol
  Chen Chris Daniel Dana Dave David Diego Dmitri Elena Emily Emma Eric Fatima Hannah Hassan Ian Ivan James Jane Jen
  Jennifer Jessica Joe John Jonas Jorge Jose Juan Karen Kate Kenji Kevin Lars Laura Lena Liam Lisa Lucas Luis Marco
  Marcus Maria Marta Mary Matt Maya Mei Michael Mike Mohammed Nadia Nina Olga Olivia Omar Paul Pedro Peter Priya Rachel
  Rahul Raj Ravi Robert Ryan Sam Sara Sarah Simon Sofia Sophie Steve Thomas Tim Tom Tomas Wei Yuki`;
