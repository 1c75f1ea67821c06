// Loaded ahead of every Node program, so that a wrong base URL fails here and reaches nobody.
const { Socket } = require("node:net");

const connect = Socket.prototype.connect;
Socket.prototype.connect = function (...parameters) {
  const { host } = parameters.flat()[0];
  if (host !== "127.0.0.1") {
    throw new Error(`contract programs may reach only the mock, not ${host}`);
  }
  return connect.apply(this, parameters);
};
