// Sends requests through a real limiter library, at 5 per 60 s, and prints "admitted" or "denied" for each.
//
//     node limiter.js LIBRARY PORT USER SUBJECT@TIME…      TIME is in milliseconds, or "now"
//
// The password comes from REDISCLI_AUTH. Only the library's clock is replaced.
const path = require('path');
const Redis = require('ioredis');

const LIMIT = 5;
const WINDOW_MS = 60000;
const [library, port, username, ...requests] = process.argv.slice(2);
const db = new Redis({ host: '127.0.0.1', port: Number(port), username, password: process.env.REDISCLI_AUTH });

const ownClock = () => require(path.join(path.dirname(require.resolve(library)), 'microtime'));

const libraries = {
    'rolling-rate-limiter': () => {
        const { RedisRateLimiter } = require(library);
        const limiter = new RedisRateLimiter(
            { client: db, namespace: 'limit:', interval: WINDOW_MS, maxInInterval: LIMIT });
        return { clock: require('microtime'), perMs: 1000, admits: async (id) => !(await limiter.limit(id)) };
    },
    ratelimiter: () => {
        const Limiter = require(library);
        const admits = (id) => new Promise((resolve, reject) => {
            new Limiter({ id, db, max: LIMIT, duration: WINDOW_MS })
                .get((error, state) => (error ? reject(error) : resolve(state.remaining > 0)));
        });
        return { clock: ownClock(), perMs: 1000, admits };
    },
    'async-ratelimiter': () => {
        const Limiter = require(library);
        const limiter = new Limiter({ db, max: LIMIT, duration: WINDOW_MS });
        return { clock: ownClock(), perMs: 1, admits: async (id) => (await limiter.get({ id })).remaining > 0 };
    },
};

async function main() {
    const { clock, perMs, admits } = libraries[library]();
    const realNow = clock.now;
    for (const request of requests) {
        const [subject, time] = request.split('@');
        clock.now = time === 'now' ? realNow : () => Number(time) * perMs;
        console.log((await admits(subject)) ? 'admitted' : 'denied');
    }
}

main().catch((error) => {
    console.error(error);
    process.exitCode = 1;
}).finally(() => db.disconnect());
