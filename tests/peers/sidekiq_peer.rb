# A real Sidekiq client and server, which takes the same orders as queue_peer.js.
#
#     ruby sidekiq_peer.rb REDIS_URL QUEUE
Encoding.default_external = Encoding::UTF_8
require "sidekiq/api"
require "sidekiq/cli"
require "sidekiq/launcher"

url, queue = ARGV
$stdout.sync = true
Redis.silence_deprecations = true if Redis.respond_to?(:silence_deprecations=)
Sidekiq.logger.level = Logger::FATAL
Sidekiq.redis = {url: url}

class SendJob
  include Sidekiq::Worker

  def perform(data)
    Sidekiq.redis { |redis| redis.rpush("ran", JSON.generate(data)) }
    raise data.fetch("error", "upstream 503") if data["fail"]
    sleep if data["hang"]
  end
end

# Without the lock, Sidekiq's own heartbeat could overwrite a later one that an order sends.
module OneHeartbeatAtATime
  LOCK = Mutex.new

  def heartbeat
    LOCK.synchronize { super }
  end
end
Sidekiq::Launcher.prepend(OneHeartbeatAtATime)

launcher = nil
$stdin.each_line do |line|
  order = JSON.parse(line)
  case order["do"]
  when "add"
    job = SendJob.set(queue: order.fetch("queue", queue), retry: order.fetch("retries", 0))
    puts job.perform_in(order["delay"] / 1000.0, order["data"])
    next
  when "addMany"
    puts Sidekiq::Client.push_bulk("class" => SendJob, "queue" => queue, "args" => [[order["data"]]] * order["count"],
      "at" => Time.now.to_f + order["delay"] / 1000.0).size
    next
  when "retry", "promote", "remove"
    places = [Sidekiq::ScheduledSet.new, Sidekiq::RetrySet.new, Sidekiq::DeadSet.new, Sidekiq::Queue.new(queue)]
    job = places.lazy.filter_map { |place| place.find_job(order["id"]) }.first
    job.public_send({"retry" => :retry, "promote" => :add_to_queue, "remove" => :delete}.fetch(order["do"]))
    puts "ok"
    next
  when "work"
    launcher = Sidekiq::Launcher.new(Sidekiq.options.merge!(queues: [queue], concurrency: 1))
    launcher.run
  when "quiet"
    launcher.quiet
  end
  # The next heartbeat would come only after five seconds.
  launcher.send(:heartbeat)
  puts "ok"
end
exit!
