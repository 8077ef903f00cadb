# Sends requests through Rack::Attack, as limiter_peer.js does for its libraries.
#
#     ruby rack_attack_peer.rb URL THROTTLE LIMIT WINDOW_SECONDS
require 'rack'
require 'rack/attack'
require 'redis'

url, throttle, limit, seconds = ARGV
Rack::Attack.cache.store = Redis.new(url: url)
Rack::Attack.throttle(throttle, limit: limit.to_i, period: seconds.to_i) { |request| request.env['subject'] }
app = Rack::Attack.new(->(_) { [200, {}, []] })
$stdout.sync = true
$stdin.each_line do |line|
  subject, at = line.split
  sleep([at.to_f / 1000 - Time.now.to_f, 0].max)
  status, = app.call(Rack::MockRequest.env_for('/', 'subject' => subject))
  puts "#{status == 200 ? 'allowed' : 'denied'} #{(Time.now.to_f * 1000).to_i}"
end
