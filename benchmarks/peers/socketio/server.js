// Express with its compression middleware, and Socket.IO with its defaults on the websocket transport, with every
// spectator in one room. `PUT /file/PATH` stores what `GET /PATH` serves from memory. `PUT /frame` stores a frame,
// `POST /send` sends it, and a spectator who asks with `greet` gets it on joining.

import { createServer } from "node:http";
import { extname } from "node:path";
import { buffer } from "node:stream/consumers";
import compression from "compression";
import express from "express";
import { Server } from "socket.io";

let frame = "";
const files = new Map();
const app = express().set("etag", false).use(compression());
app.use(async (request, response) => {
  if (request.method === "GET") return response.type(extname(request.path) || "html").send(files.get(request.url));
  const body = await buffer(request);
  const began = (performance.timeOrigin + performance.now()) / 1000;
  if (request.method === "POST") io.to("race").emit("frame", frame);
  else if (request.url === "/frame") frame = body.toString();
  else files.set(request.url.slice("/file".length), body);
  response.json({ began });
});
const http = createServer({ keepAliveTimeout: 0 }, app);
const io = new Server(http, { transports: ["websocket"] });
io.on("connection", (socket) => {
  socket.join("race");
  if ("greet" in socket.handshake.query) socket.emit("frame", frame);
});
http.listen({ port: Number(process.argv[2]), host: "127.0.0.1", backlog: 4096 });
