<?php
// The parts of a Laravel application that its Redis queue needs.

use Illuminate\Bus\Dispatcher as Bus;
use Illuminate\Container\Container;
use Illuminate\Contracts;
use Illuminate\Events\Dispatcher as Events;
use Illuminate\Queue\Capsule\Manager as Capsule;
use Illuminate\Queue\QueueManager;
use Illuminate\Redis\RedisManager;

foreach (['Bus', 'Events', 'Queue', 'Redis'] as $component) {
    require_once "Illuminate/$component/autoload.php";
}

class PrintingHandler implements Contracts\Debug\ExceptionHandler
{
    public function report(Throwable $e)
    {
        fwrite(STDERR, $e->getMessage() . "\n");
    }

    public function shouldReport(Throwable $e)
    {
        return true;
    }

    public function render($request, Throwable $e)
    {
    }

    public function renderForConsole($output, Throwable $e)
    {
    }
}

// The settings and the key prefix are those of a new Laravel application.
function connect(string $url, Events $events): QueueManager
{
    $parts = parse_url($url);
    $server = ['host' => $parts['host'], 'port' => $parts['port'], 'password' => [$parts['user'], $parts['pass']]];
    $app = Container::getInstance();
    $app->instance('events', $events);
    $app->instance(Contracts\Container\Container::class, $app);
    $app->instance(Contracts\Bus\Dispatcher::class, new Bus($app));
    $app->instance('redis', new RedisManager($app, 'phpredis', [
        'options' => ['prefix' => 'laravel_database_'],
        'default' => $server,
    ]));
    $capsule = new Capsule($app);
    $capsule->addConnection(['driver' => 'redis', 'connection' => 'default', 'queue' => 'mail', 'retry_after' => 90]);
    return $capsule->getQueueManager();
}
