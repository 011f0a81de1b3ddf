#include <sys/socket.h>

/* Returns how many sockets took the whole frame. */
int send_to_all(const int *sockets, int count, const char *frame, int size) {
    int whole = 0;
    for (int at = 0; at < count; at++)
        whole += send(sockets[at], frame, size, MSG_DONTWAIT | MSG_NOSIGNAL) == size;
    return whole;
}
