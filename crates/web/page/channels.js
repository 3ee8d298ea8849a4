// WebRTC data channels, for the network's crate. A list is words with a space between them.

// In milliseconds: how long the STUN servers are waited for, before an offer and before a verdict.
const [TIME_TO_GATHER, TIME_TO_JUDGE] = [2000, 5000];
// One public address is enough to go on with, but another IP family's may be just behind it.
const STRAGGLERS = 50;
const TIME_TO_FLUSH = 2000;

/** @type {WeakMap<RTCDataChannel, RTCPeerConnection>} */
const connections = new WeakMap();
/** @param {RTCDataChannel} channel */
const connectionOf = (channel) => /** @type {RTCPeerConnection} */ (connections.get(channel));

// A reliable, ordered channel that has a connection to itself. Each side makes its own end.
/** @param {string} stun */
export function createChannel(stun) {
  const iceServers = stun.split(" ").filter(Boolean).map((urls) => ({ urls }));
  const connection = new RTCPeerConnection({ iceServers });
  const channel = connection.createDataChannel("", { negotiated: true, id: 0 });
  connections.set(channel, connection);
  connection.onconnectionstatechange = () => {
    if (connection.connectionState === "failed") channel.dispatchEvent(new Event("close"));
  };
  channel.close = () => {
    RTCDataChannel.prototype.close.call(channel);
    setTimeout(() => connection.close(), TIME_TO_FLUSH);
  };
  return channel;
}

// Finds our addresses, and returns when all are known, when the time is up, or when `onPublic` says.
/**
 * @param {RTCPeerConnection} connection
 * @param {number} patience
 * @param {(candidate: string, finish: (_?: unknown) => void) => void} onPublic
 */
async function gather(connection, patience, onPublic) {
  const gathered = new Promise((finish) => {
    setTimeout(finish, patience);
    connection.onicecandidate = ({ candidate }) => {
      if (!candidate) finish(undefined);
      else if (candidate.candidate.includes(" typ srflx")) onPublic(candidate.candidate, finish);
    };
  });
  await connection.setLocalDescription();
  await gathered;
}

// Returns an offer, or the answer to one. It holds all our addresses, since relays ration messages.
/**
 * @param {RTCDataChannel} channel
 * @param {string} [offer]
 */
export async function describe(channel, offer) {
  const connection = connectionOf(channel);
  if (offer !== undefined) await connection.setRemoteDescription({ type: "offer", sdp: offer });
  await gather(connection, TIME_TO_GATHER, (_, finish) => setTimeout(finish, STRAGGLERS));
  return connection.localDescription?.sdp;
}

/**
 * @param {RTCDataChannel} channel
 * @param {string} answer
 */
export function accept(channel, answer) {
  return connectionOf(channel).setRemoteDescription({ type: "answer", sdp: answer });
}

// The addresses, with their ports, at which the STUN servers see this device.
/** @param {string} stun */
export async function addressesSeen(stun) {
  const [channel, seen] = [createChannel(stun), /** @type {string[]} */ ([])];
  await gather(connectionOf(channel), TIME_TO_JUDGE, (candidate) => {
    const [ip, port] = candidate.split(" ").slice(4);
    seen.push(ip.includes(":") ? `[${ip}]:${port}` : `${ip}:${port}`);
  }).finally(() => channel.close());
  return seen.join(" ");
}
