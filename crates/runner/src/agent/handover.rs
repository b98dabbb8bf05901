//! Passes a listener out of the sandbox. The tap then answers on the sandbox's own loopback, and
//! nothing has to be relayed.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::net::TcpListener;
use std::os::fd::AsFd;

use rustix::cmsg_space;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};

const SPACE: usize = cmsg_space!(ScmRights(1));
/// Another trial's agent, started meanwhile, must not inherit the listener.
#[cfg(target_os = "linux")]
const FLAGS: RecvFlags = RecvFlags::CMSG_CLOEXEC;
#[cfg(not(target_os = "linux"))]
const FLAGS: RecvFlags = RecvFlags::empty();

pub fn send(socket: impl AsFd, listener: &TcpListener) -> io::Result<()> {
    let (mut space, listeners) = ([MaybeUninit::uninit(); SPACE], [listener.as_fd()]);
    let mut control = SendAncillaryBuffer::new(&mut space);
    control.push(SendAncillaryMessage::ScmRights(&listeners));
    sendmsg(socket, &[IoSlice::new(&[0])], &mut control, SendFlags::empty())?;
    Ok(())
}

/// Fails if the sandbox ends first.
pub fn receive(socket: impl AsFd) -> io::Result<TcpListener> {
    let mut space = [MaybeUninit::uninit(); SPACE];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    recvmsg(socket, &mut [IoSliceMut::new(&mut [0])], &mut control, FLAGS)?;
    let received = control.drain().find_map(|message| match message {
        RecvAncillaryMessage::ScmRights(mut descriptors) => descriptors.next(),
        _ => None,
    });
    received.map(TcpListener::from).ok_or_else(|| io::ErrorKind::UnexpectedEof.into())
}
