/**
 * The server's stream of notices, shared by all tabs: a browser allows only six connections to
 * one host. The tab that last started listening holds the stream and relays it to the others.
 */
import { effect, signal } from "@preact/signals";
import { connectionFailures } from "./client";
import type { Notice } from "./types";

type Message = { claim: number } | { notice: Notice } | { down: true } | { released: true };

/** The server sends a notice at least every 20 s. */
const SILENCE_MS = 45_000;
const RETRY_MS = 1500;

export const online = signal(true);

export class NoticeStream {
  private readonly tabs = new BroadcastChannel(`tbserve ${location.pathname}`);
  private source: EventSource | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private listening = false;
  /** When this tab took the stream; 0 while another has it. */
  private claim = 0;

  constructor(private readonly receive: (notice: Notice) => void) {
    this.tabs.onmessage = ({ data }: MessageEvent<Message>) => this.hear(data);
    effect(() => {
      if (connectionFailures.value) queueMicrotask(() => this.fail());
    });
  }

  listen(listening: boolean): void {
    if (listening === this.listening) return;
    this.listening = listening;
    if (listening) {
      this.connect();
      return;
    }
    if (this.claim) this.tell({ released: true });
    this.claim = 0;
    this.source?.close();
    clearTimeout(this.timer);
  }

  private tell(message: Message): void {
    this.tabs.postMessage(message);
  }

  private after(milliseconds: number, action: () => void): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(action, milliseconds);
  }

  private connect(): void {
    this.source?.close();
    this.claim = Date.now() + Math.random();
    this.tell({ claim: this.claim });
    this.source = new EventSource("api/v1/events");
    this.source.onerror = () => this.fail();
    this.source.onmessage = ({ data }) => {
      const notice: Notice = JSON.parse(data);
      this.tell({ notice });
      this.accept(notice);
    };
    this.after(SILENCE_MS, () => this.fail());
  }

  private accept(notice: Notice): void {
    this.receive(notice);
    online.value = true;
    this.after(SILENCE_MS, () => this.fail());
  }

  private fail(): void {
    online.value = false;
    if (!this.listening) return;
    this.source?.close();
    if (this.claim) this.tell({ down: true });
    this.after(RETRY_MS, () => this.connect());
  }

  private hear(message: Message): void {
    if (!this.listening) return;
    if ("notice" in message) {
      this.accept(message.notice);
    } else if ("down" in message) {
      online.value = false;
    } else if ("released" in message) {
      if (!this.claim) this.after(Math.random() * 200, () => this.connect());
    } else if (message.claim > this.claim) {
      this.claim = 0;
      this.source?.close();
      this.after(SILENCE_MS, () => this.fail());
    }
  }
}
