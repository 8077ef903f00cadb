// Sends requests through a real limiter library that uses no sorted set, on the real clock.
//
//     node limiter_peer.js URL KIND LIMIT WINDOW_SECONDS
//
// Each line of input is "SUBJECT TIME". At that Unix time in milliseconds it sends one request, and prints
// "allowed" or "denied" and the time of the answer.
const readline = require('readline');
const Redis = require('ioredis');

const [url, kind, limit, seconds] = process.argv.slice(2).map((word, index) => (index < 2 ? word : Number(word)));
const redis = new Redis(url);

function flexible(options) {
    const { RateLimiterRedis } = require('rate-limiter-flexible');
    const limiter = new RateLimiterRedis({ storeClient: redis, points: limit, duration: seconds, ...options });
    return (subject) => limiter.consume(subject).then(() => true, (denial) => {
        if (denial instanceof Error) throw denial;
        return false;
    });
}

function express() {
    const { RedisStore } = require('rate-limit-redis');
    const store = new RedisStore({ sendCommand: (...words) => redis.call(...words) });
    const middleware = require('express-rate-limit').rateLimit({
        store, limit, windowMs: seconds * 1000, validate: false, legacyHeaders: false,
        keyGenerator: (request) => request.subject, handler: (request) => request.resolve(false),
    });
    return (subject) => new Promise((resolve, reject) => {
        middleware({ subject, resolve }, {}, (error) => (error ? reject(error) : resolve(true)));
    });
}

async function fastify(perRoute) {
    const app = require('fastify')();
    const rule = { max: limit, timeWindow: seconds * 1000, keyGenerator: (request) => request.headers['x-user'] };
    await app.register(require('@fastify/rate-limit'), { redis, ...(perRoute ? { global: false } : rule) });
    app.get('/log-in', perRoute ? { config: { rateLimit: rule } } : {}, () => 'welcome');
    return async (subject) => (await app.inject({ url: '/log-in', headers: { 'x-user': subject } })).statusCode === 200;
}

// Upstash's client speaks HTTP, so its calls are passed on. Redis does not know the flag in its scripts' first line.
function upstash(choose) {
    const { Ratelimit } = require('@upstash/ratelimit');
    const client = {
        evalsha: () => Promise.reject(new Error('NOSCRIPT')),
        eval: (script, keys, words) => redis.eval(script.replace(/^#!.*/, ''), keys.length, ...keys, ...words),
    };
    const limiter = new Ratelimit({ redis: client, limiter: choose(Ratelimit), ephemeralCache: false, enableTelemetry: false });
    return async (subject) => (await limiter.limit(subject)).success;
}

const kinds = {
    flexible: () => flexible({}),
    'flexible-block': () => flexible({ blockDuration: 2 * seconds }),
    express,
    fastify: () => fastify(false),
    'fastify-route': () => fastify(true),
    'upstash-fixed': () => upstash((library) => library.fixedWindow(limit, `${seconds} s`)),
    'upstash-sliding': () => upstash((library) => library.slidingWindow(limit, `${seconds} s`)),
    'upstash-bucket': () => upstash((library) => library.tokenBucket(limit, `${seconds} s`, 2 * limit)),
};

async function main() {
    const allows = await kinds[kind]();
    for await (const line of readline.createInterface({ input: process.stdin })) {
        const [subject, time] = line.split(' ');
        while (Date.now() < Number(time)) {
            await new Promise((resolve) => setTimeout(resolve, Number(time) - Date.now()));
        }
        console.log(`${(await allows(subject)) ? 'allowed' : 'denied'} ${Date.now()}`);
    }
}

main().catch((error) => {
    console.error(error);
    process.exitCode = 1;
}).finally(() => redis.disconnect());
