// Socket.IO with its defaults, on the websocket transport, with every spectator in one room.
// `PUT /frame` stores a frame, and `POST /send` sends it.

import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Server } from "socket.io";

let frame = "";
const http = createServer({ keepAliveTimeout: 0 }, async (request, response) => {
  const body = await text(request);
  const began = (performance.timeOrigin + performance.now()) / 1000;
  if (request.method === "PUT") frame = body;
  else io.to("race").emit("frame", frame);
  response.end(JSON.stringify({ began }));
});
const io = new Server(http, { transports: ["websocket"] });
io.on("connection", (socket) => socket.join("race"));
http.listen({ port: Number(process.argv[2]), host: "127.0.0.1", backlog: 4096 });
